from vspace.views.notation import phrase as phrase
