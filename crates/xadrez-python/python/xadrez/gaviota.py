"""Left out: importing this module of python-chess fails, and says what to use instead."""

from xadrez._compat.left_out import refuse_import

refuse_import(__name__)
