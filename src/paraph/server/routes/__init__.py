"""The routes: each reads a form, makes one call to the library, and shapes the answer."""
