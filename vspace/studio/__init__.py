"""One page that runs this package in a browser, on Pyodide."""
