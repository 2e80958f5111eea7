"""Options in, one call, output out.

Commands import the rest of the package inside their bodies, so that `--help` loads no numpy and
`evaluate` loads no matplotlib unless it plots.
"""
