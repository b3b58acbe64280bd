from vspace.views.svg import picture as picture
