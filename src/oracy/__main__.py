from oracy.cli import main

main()
