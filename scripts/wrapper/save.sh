# shellcheck shell=sh
# What --output-dir leaves behind.

# keep FILE copies the stream. The copy has another name for now, because the
# last run's file may be this run's --baseline.
keep() {
	trap '' TERM HUP
	tee -i ${out:+"$out/$1.part"} 3>&- 4>&- || echo "ended tee 2" >&3
}

save() {
	rm -f "$out/evidence.ndjson"
	for file in plan.ndjson run.ndjson; do mv -f "$out/$file.part" "$out/$file" || exit 2; done
	if [ "$status" = 2 ]; then
		save_reports 2>/dev/null # each would repeat what the pipeline has said
		return
	fi
	save_reports
	[ -z "$signing" ] || stage sign --exit-zero "$@" <"$out/run.ndjson" >"$out/evidence.ndjson" ||
		{ status=2 && rm -f "$out/evidence.ndjson"; }
}

save_reports() {
	report markdown plan.ndjson plan.md
	for pair in text:report.txt markdown:report.md json:report.json html:report.html sarif:report.sarif \
		junit:junit.xml github:annotations.txt badge-json:badge.json badge-markdown:badge.md prometheus:metrics.prom; do
		report "${pair%:*}" run.ndjson "${pair#*:}"
	done
}

# report FORMAT FROM TO
report() {
	rm -f "$out/$3"
	"$bin/${prefix}render" --exit-zero --allow-empty --format="$1" --output="$out/$3" <"$out/$2" || status=2
}
