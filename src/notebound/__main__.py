from notebound.apps.cli.main import main

raise SystemExit(main())
