from byline.cli.main import main

main()
