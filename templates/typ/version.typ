<# Wraps a worksheet, `body`, whose header does not print the paper's version. #>
#align(right, text(9.5pt)[<< paper.version_label >>])
<< body ->>
