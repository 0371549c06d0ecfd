// usage: node handbrake_js.mjs INDEX_JS OPTIONS_AS_JSON [cancel]
// Runs one job through handbrake-js, and prints the events that it emitted as JSON.
const [index, options, cancel] = process.argv.slice(2)
const { default: hbjs } = await import(index)

const events = []
const job = hbjs.spawn(JSON.parse(options))
for (const name of ['begin', 'end', 'complete', 'cancelled']) job.on(name, () => events.push({ name }))
job.on('progress', progress => events.push({ name: 'progress', ...progress }))
job.on('error', error => events.push({ name: 'error', kind: error.name }))
if (cancel) job.on('begin', () => job.cancel())
process.on('exit', () => console.log(JSON.stringify(events)))
