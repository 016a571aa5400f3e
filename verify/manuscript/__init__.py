"""From a manuscript's files to an audit. Nothing in a manuscript is executed.

`document` finds the displays, `chains` reads their links, `starter` writes a first audit, and `checks` adds the links
to a paper each time that the audit runs.
"""
