import sys

from frontend.pogon.main import main

sys.exit(main())
