from dpage.cli import main

main()
