"""The `similitude` command."""

import signal
import sys

from . import _core


def main() -> int:
    # Python's own handler would hold Ctrl-C back until the command had ended.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _core.run(sys.argv)


if __name__ == "__main__":
    sys.exit(main())
