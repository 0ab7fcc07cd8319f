"""An opponent's report: their lines, what stands out in them, and where the user's repertoire meets them."""
