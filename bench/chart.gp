# Draws docs/speed.svg from the first table of docs/performance.md: `tools/dev chart`.
table = '< sed -n "/^| Work | Tenure | Peer | Ratio |/,/^$/p" docs/performance.md'
rows = table . ' | grep "x |$" | tr -d "\140"'  # That is the backquote.
set datafile separator '|'
stats rows using 0 nooutput

set terminal svg size 860, 80 + 26 * STATS_records font 'sans-serif,13' background 'white' noenhanced
set output 'docs/speed.svg'
unset key
set lmargin at screen 0.47
set border 1 linecolor '#888888'
set logscale x
set xrange [1:200]
set xtics (1, 2, 5, 10, 20, 50, 100) format '%gx' nomirror
set xlabel 'Times as good as the peer, measured side by side'
set grid xtics linetype 1 linecolor '#e4e4e4'
set yrange [STATS_records - 0.4:-0.6]
set ytics scale 0 textcolor 'black'

ratio(cell) = real(cell[1:strstrt(cell, 'x') - 1])
plot rows using (1):0:(1):(ratio(strcol(5))):($0 - 0.3):($0 + 0.3):ytic(2) \
       with boxxyerror fillstyle solid noborder fillcolor '#2a6f97', \
     rows using (ratio(strcol(5))):0:(strcol(5)) with labels left offset 0.5, 0
