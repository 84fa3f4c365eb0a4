from verbetacao.cli import main

main()
