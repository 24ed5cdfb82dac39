"""Reviews proposals and publishes the canon."""

import grantha_compat
