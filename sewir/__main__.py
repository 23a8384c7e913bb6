from sewir.cli import main

main()
