from hearth.tools.cli import main

main()
