from vspace.cli.main import main

main()
