package chartmeta

// Helm 3 loads no larger file of a chart, and no chart that unpacks to more.
const (
	MaxFileSize  = 5 << 20
	MaxChartSize = 100 << 20
)
