import sys

from hopscope.core.cli import main

sys.exit(main())
