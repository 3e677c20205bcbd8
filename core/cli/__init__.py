"""The `hopscope` command. Bad input exits with 2 and one line; other failures exit with 1."""

import gc
import io
import json
import os
import sys
from collections.abc import Sequence

from hopscope.core.cli.arguments import build_parser
from hopscope.core.contract.errors import HopscopeError, InputError


def main(arguments: Sequence[str] | None = None) -> int:
    # At the usual threshold, collections take a quarter of the time that torch and transformers need to load.
    gc.set_threshold(50_000)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # Piped on Windows, it cannot encode a minus sign.
    given = sys.argv[1:] if arguments is None else arguments
    try:
        options = build_parser(given).parse_args(given)
        from hopscope.core.cli.inputs import read_inputs
        from hopscope.core.cli.terminal import showing_progress, with_readings

        read_inputs(options)
        with showing_progress():
            result = options.run(options)
        if result is not None:
            result = with_readings(result, options.readings)
            print(json.dumps(result.data) if options.json else result.text, flush=True)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (HopscopeError, OSError) as error:
        advice = error.advice if isinstance(error, HopscopeError) else ""
        message = f"{error}; {advice}" if advice else str(error)
        print("hopscope:", " ".join(message.split()), file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1
    except KeyboardInterrupt:
        return 130
    return 0
