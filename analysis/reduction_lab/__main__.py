from reduction_lab.cli import main

main()
