"""Runs the textbook algorithm inside real Weka. Needs a JDK and Debian's weka package."""

import os
import subprocess
import tempfile
from functools import cache
from pathlib import Path

SOURCE = Path(__file__).with_name("TextbookVersionSpace.java")
JAR = os.environ.get("WEKA_JAR", "/usr/share/java/weka.jar")


@cache
def _classes():
    folder = tempfile.TemporaryDirectory()
    subprocess.run(["javac", "-nowarn", "-cp", JAR, "-d", folder.name, SOURCE], check=True)
    return folder


def java(*arguments):
    """The command line. Weka cross-validates unless it is told not to; vspace only with -x."""
    quiet = [] if {"-x", "-T", "-split-percentage", "-no-cv"} & set(arguments) else ["-no-cv"]
    path = f"{JAR}{os.pathsep}{_classes().name}"
    return ["java", "-Dfile.encoding=UTF-8", "-cp", path, SOURCE.stem, *map(str, arguments), *quiet]


def sections(output):
    """Everything from the first === line on."""
    return output[output.index("=== ") :]
