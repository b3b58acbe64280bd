"""The Weka trace: written, read back, compared and graded."""
