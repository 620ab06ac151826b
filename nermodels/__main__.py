from nermodels.cli import main

raise SystemExit(main())
