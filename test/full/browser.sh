#!/usr/bin/env bash
# The report in headless Chromium: nothing overflows a phone's width, and both themes have contrast.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"

ok switchpoint tune --from 32 --to 256 --step 32
ok switchpoint report
cat >frame.html <<'END'
<iframe src="report.html" style="width: 360px; border: 0" onload="
    const page = this.contentDocument, style = getComputedStyle(page.body);
    const charts = [...page.querySelectorAll('svg')].filter(chart => chart.getBoundingClientRect().width > 250);
    document.title = `fits=${page.documentElement.scrollWidth <= 360} charts=${charts.length} ink=${style.color} page=${style.backgroundColor}`"></iframe>
END
browser=(chromium --headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update
    --disable-sync --user-data-dir="$work/profile" --allow-file-access-from-files --dump-dom)
[ "$(id -u)" != 0 ] || browser+=(--no-sandbox)
ok "${browser[@]}" "file://$work/frame.html"
prints 'fits=true charts=4 ink=rgb\(28, 30, 33\) page=rgb\(255, 255, 255\)'
ok "${browser[@]}" --blink-settings=preferredColorScheme=0 "file://$work/frame.html"
prints 'fits=true charts=4 ink=rgb\(232, 234, 237\) page=rgb\(22, 24, 28\)'
