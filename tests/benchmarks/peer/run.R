# ../paper.toml's job in R/exams. From this folder: Rscript run.R md|pdf|moodle PAPERS OUT
job <- commandArgs(trailingOnly = TRUE)
exercises <- rep(list.files(pattern = "Rmd$"), each = 2)
dir.create(job[3], showWarnings = FALSE)
library(exams)
set.seed(1)
writers <- list(
  md = function(...) exams2pandoc(..., type = "markdown"),
  pdf = exams2pdf,
  moodle = function(...) exams2moodle(..., converter = "pandoc-mathjax")
)
written <- writers[[job[1]]](exercises, n = as.integer(job[2]), dir = job[3], edir = getwd())
