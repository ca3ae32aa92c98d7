# Rscript pathfindr.R PACKAGE_FOLDER OUTPUT_FOLDER: its networks and pathways as tables.
folders <- commandArgs(trailingOnly = TRUE)
for (database in c("R/sysdata", "data/Rdata")) lazyLoad(file.path(folders[1], database))

save_pairs <- function(file, lists, columns) {
  pairs <- data.frame(rep(names(lists), lengths(lists)), unlist(lists, use.names = FALSE))
  write.table(
    pairs, file.path(folders[2], file),
    sep = "\t", quote = FALSE, row.names = FALSE, col.names = columns
  )
}
save_pairs("biogrid.tsv", biogrid_adj_list, c("gene_a", "gene_b"))
save_pairs("intact.tsv", intact_adj_list, c("gene_a", "gene_b"))
save_pairs("reactome.tsv", reactome_genes, c("term", "gene"))
save_pairs("reactome-names.tsv", reactome_descriptions, c("term", "name"))
