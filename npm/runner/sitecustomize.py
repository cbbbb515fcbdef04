"""Python imports this on start, so the guard also reaches the Python processes that an example starts."""

import fallow_guard

fallow_guard.install()
