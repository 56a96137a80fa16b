from minreduct.cli import main

main()
