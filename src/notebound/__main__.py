from notebound.cli.main import main

raise SystemExit(main())
