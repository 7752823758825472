from stepkey.cli import main

main()
