from vspace.views.explain import explain_lines as explain_lines
