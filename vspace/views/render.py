from vspace.rendering import render as render
