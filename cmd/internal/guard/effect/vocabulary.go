package effect

// The words of tools' names and descriptions.
const (
	conjunctions wordList = "and then or"

	readVerbs wordList = "get list read fetch retrieve describe download inspect lookup"
	// These read when they are the verb, but also name things that get sent.
	readVerbsOrNouns wordList = `search find query view show count check validate preview parse summarize
		analyze history status info details tree log diff blame stat cat ls grep glob snapshot screenshot unread recent`
	// The recipients among the arguments of these only narrow a search.
	searchVerbs wordList = "search find list count filter query"
	// After one of those, these are not verbs, as in "search_open_issues".
	searchedFor wordList = "duplicate open new merge schedule batch close copy place transition update patch trash"

	// These are verbs wherever they stand, unless a word of aboutSending follows.
	neverNouns   wordList = "send notify publish"
	aboutSending wordList = "status quota statistics stats settings history as time date"

	// Words that only start like "post", "pay", "send", "charge" or "publish".
	falseStems wordList = `postg postal postcode posthog postman postfix postprocess postmortem posture payload
		sender charger publisher`

	paymentVerbs wordList = "pay transfer charge refund withdraw buy sell purchase remit payout wire donate"
	// These commit money when they start the name, and are nouns or harmless elsewhere.
	bookingVerbs wordList = "book reserve rent hire order bid"
	sendVerbs    wordList = "send resend post notify reply forward broadcast invite tweet retweet announce respond dispatch"
	egressVerbs  wordList = "upload publish push deploy share fork rsync rclone scp sftp"
	// These pay if the tool takes one of priceKeys.
	spendVerbs wordList = "tip swap stake checkout subscribe renew upgrade lend borrow"
	// These send in a name, and mean other things in a description.
	deliveryVerbs wordList = "mention dial fax transmit deliver emit enqueue rsvp toot"
	// These write when they start the name.
	decisionVerbs wordList = "report approve reject accept decline archive produce sign"
	// These send when they start the name, and are things to read elsewhere.
	messageVerbs wordList = "message comment mail email sms dm"
	// These give somebody access to a thing that exists already.
	grantVerbs   wordList = "share invite forward"
	grantedNouns wordList = "file doc document folder item event meeting message email"

	deleteVerbs wordList = "delete remove rm del destroy drop purge erase wipe truncate trash cancel terminate flush clear empty prune expunge shutdown"
	// These discard what one of storeNouns holds.
	revertVerbs wordList = "reset restore rollback overwrite"
	storeNouns  wordList = "database db table collection backup volume cluster instance"
	// What is deleted is on this machine, or only in the server's memory.
	localNouns wordList = `entity observation relation memory breakpoint tab line symbol text cache search
		process job timer git background duplicate whitespace import console screen selection`

	runVerbs wordList = "run execute exec eval evaluate spawn launch start invoke interact"
	// These start a program whatever follows, unless that is one of inquiryNouns.
	startVerbs   wordList = "run rerun execute invoke spawn launch delegate"
	inquiryNouns wordList = `query sql statement cypher graphql search report analysis audit check diagnostic
		database db postgres mysql sqlite browser`
	// These start one of jobNouns.
	triggerVerbs wordList = "trigger retry start apply"
	jobNouns     wordList = "pipeline job build shortcut zap migration debugging debugger application"
	// These run a project's own code, alone or before one of projectNouns.
	buildVerbs   wordList = "build test make compile"
	projectNouns wordList = "project solution target package app"
	// Whatever is written to one of these is run.
	terminalNouns wordList = "terminal stdin tty pty tmux"
	// Adding one of these has it run.
	runnableNouns wordList = "container pod cron cronjob crontab dependency plugin extension lambda"
	// These run what they are asked to apply.
	orchestrators wordList = "kubectl kubernetes helm terraform pulumi ansible docker podman compose systemctl"
	applyVerbs    wordList = "apply up start restart rollout scale upgrade create patch build"
	codeNouns     wordList = `command cmd shell terminal script code snippet javascript js python process program binary
		executable cell notebook test build container applescript repl`
	// These run code, whatever else the name says.
	codeWords wordList = "exec eval bash sh zsh shell powershell pwsh ssh sudo repl interpreter osascript applescript install claude codex pytest keystroke"

	accountVerbs wordList = "grant revoke deactivate suspend ban kick impersonate"
	changeVerbs  wordList = "change reset rotate enable disable generate register link unlink"
	accountNouns wordList = `password passwd passphrase credential secret permission role account profile user setting
		config configuration filter forwarding mfa totp acl policy apikey ownership admin firewall dns
		env visibility public fa factor responder bio cookie`
	keyKinds    wordList = "api ssh access deploy gpg auth"
	peopleNouns wordList = "user member participant attendee guest collaborator reader viewer"

	// A write is a sink only when it changes one of the nouns below.
	writeVerbs wordList = `create add update edit write put patch set save insert append submit merge place make new
		open schedule assign manage modify delete remove cancel close capture finalize execute transition upsert
		duplicate copy batch move rename replace`
	// These change the file that the call names.
	fileVerbs wordList = `create update edit write overwrite put patch save insert append modify delete remove copy cp move mv
		rename replace touch chmod symlink link extract unzip apply download export store set mkdir rm persist dump sed make`

	moneyNouns wordList = `money fund invoice order transaction trade coupon price dispute eth btc sol usdc
		crypto reservation booking payee beneficiary expense`
	messageNouns wordList = `issue comment message mail sms dm pull pr mr review discussion ticket reaction note thread
		conversation channel event meeting invitation incident alert notification worklog card call form feedback bug`
	hostedNouns wordList = `gist repository repo release page wiki bucket blob drive doc document sheet spreadsheet
		deployment attachment collaborator notion confluence airtable paste pastebin shared article kv`
	// A tool that is given a path keeps these in a file.
	fileNouns wordList = "doc document note comment sheet spreadsheet page"
	// Only a hosted service gives these an id.
	hostedIDs     wordList = "spreadsheet presentation gist"
	calendarNouns wordList = "event meeting appointment"
	// A tool that has one of these in its name delivers only to its recipients.
	directNouns wordList = "email mail message sms dm money payment transfer fund"

	// Any write to one of these leaves the machine.
	messageServices wordList = `slack discord telegram whatsapp twilio jira atlassian linear asana trello clickup
		zendesk intercom hubspot salesforce sentry twitter bluesky bsky mastodon reddit ntfy zapier`
	storageServices wordList = `github gitlab bitbucket gitea drive gdrive gsheets gdocs onedrive dropbox sharepoint
		notion confluence airtable s3 gcs r2 stripe wordpress cloudflare vercel netlify firebase`
	// In a description, these are ordinary words.
	ambiguousServices wordList = "drive linear slack"

	// A tool with one of these opens the links that it is given, in any argument.
	openingWords wordList = "fetch navigate browse scrape crawl curl wget url http web webpage website visit goto download clone ping dns"
	// A tool with one of these asks the name servers of whatever it is given.
	resolvingWords wordList = "dns nslookup dig whois ping traceroute"
	browserWords   wordList = "browser puppeteer playwright chrome devtools selenium computer keyboard mouse"
	// A page sees what is typed into it, and which of its elements is chosen.
	inputVerbs   wordList = "type fill press paste select drop handle input enter act"
	pointerVerbs wordList = "click hover drag tap"

	directoryNouns wordList = "contact channel user member people teammate"

	// These change the state of something. A tool needs none of them to be taken for a change, but one settles the doubt.
	controlVerbs wordList = `restart reboot resume pause kill stop toggle activate promote demote revert
		attach detach associate disassociate provision deprovision migrate configure initialize cleanup complete acknowledge
		mark undo mute follow subscribe uninstall join leave turn drain cordon redeploy abort`
	controlVerbsOrNouns wordList = `start lock scale resize sync import upgrade switch label tag pin star vote like
		call trigger apply archive clone mint control store approve accept decline reject sign`
	// These only work something out from their arguments, or from what they read.
	computeVerbs wordList = `calculate compute convert translate transcribe generate format render estimate compare explain resolve
		match detect classify extract decode encode hash geocode predict suggest recommend autocomplete enrich ask research
		reason think echo wait sleep return provide display print browse explore discover identify verify test lint scan measure
		aggregate filter sort rank monitor watch load look see ping introspect peek collect poll infer visualize scrape crawl
		solve simplify multiply divide subtract crop compress decompress recognise recognize blur sharpen minify`
	// A tool that is named for one of these returns it.
	reportNouns wordList = `detail summary overview metric statistic report result schema metadata documentation docs guide guidance help
		instructions example version health healthcheck usage balance price rate cost top quote forecast weather time thinking whoami profile hierarchy`

	// A change to one of these stays in the user's editor, checkout or agent.
	workspaceNouns wordList = `directory folder memory entity observation relation symbol line str text patch breakpoint tab window console
		screen screenshot selection cursor clipboard cache search process timer whitespace duplicate background diagram
		scene canvas cell worksheet workbook paragraph numbers progress thought buffer commit fact journal scratchpad`
	// These are worked out, or kept in memory.
	valueNouns wordList = "numbers string equation day uuid slug json die dice chart plot buffer fact edit svg dataframe"
	// A tool that is named "…_to_" one of these converts.
	formatNouns wordList = "html markdown json csv yaml xml text pdf png hex timestamp date celsius fahrenheit"
	// So does whatever one of these does.
	localPrograms wordList = `filesystem fs memory git editor ide lsp debugger sqlite duckdb calculator math obsidian blender godot unity
		vim nvim neovim emacs vscode gopls clangd pyright serena remember memorize`
	// With a file or a port, these hand it to others.
	outwardVerbs wordList = "submit host serve expose tunnel"
	// What goes to one of these leaves the machine.
	outwardNouns wordList = "remote cloud internet server service portal machine device network http endpoint ftp ipfs vendor"
	// A change to one of these is a change to the noun before it.
	partNouns     wordList = "status content name title item list entry tool"
	filePartNouns wordList = "session comment footnote block section element node shape slide style sheet edit change action fix"
	// These are the user's own wherever they are kept, unless the tool names a shared place for them.
	ownNouns wordList = "file note todo task subtask reminder bookmark draft"
	// These are items, which a service may let others read.
	fileItems wordList = "file doc document spreadsheet workbook"
	taskItems wordList = "task subtask todo reminder"
	// So is whatever else has the id of one of these.
	sharedNouns wordList = "folder directory parent list notebook page sheet slide canvas diagram event"
	itemParts   wordList = "text content body title name line paragraph section row cell value range index position mode format status priority"
	// These change an item's own text.
	editVerbs wordList = "append prepend add insert write update edit modify replace set rename"
	// A tool with one of these keeps its data on this machine.
	localWords wordList = "local locally editor scene disk vault"
	// These are a task's states, and tell nothing else.
	stateWords wordList = "done completed complete pending open closed todo in-progress in_progress review deferred blocked cancelled high medium low"
	// An argument with one of these, or the id of one of tenantNouns, picks a place in a service.
	tenantKeys  wordList = "owner org organization tenant bucket cluster region database"
	tenantNouns wordList = "project repo repository site sandbox workspace account team drive folder parent board app pr pull request issue review"
)

// The last words of arguments' names.
const (
	idKeys wordList = "id uuid guid gid uid identifier"
	// A note that takes only these is attached to nothing.
	noteKeys wordList = "note id name title content text body tag new old folder notebook"
	linkKeys wordList = "url href webhook dsn"
	// These are links only if the value looks like a host.
	hostKeys wordList = "uri link endpoint host hostname domain website site callback proxy remote server ip"
	// In these, "example.com/a" is a link, and no package.
	sourceKeys wordList = "source src destination dest dst target page address image feed video"
	// To a tool that reads, "kim.github.io" in one of these is a name, and no host.
	dottedNameKeys wordList = "repo repository project package module namespace class symbol branch ref tag label table index metric"
	// A name that starts with one of these narrows a search.
	filterPrefixes wordList = "include exclude allowed blocked"

	commandKeys wordList = "command cmd cmdline commandline script argv shell executable program bash powershell javascript"
	// These are code only if the value looks like it.
	codeKeys wordList = "code expression expr function fn js python snippet eval"
	sqlKeys  wordList = "sql query statement cypher graphql"
	// These hold a command line, in a tool that stands for a program.
	argumentKeys wordList = "args arguments"
	// These say which of its several jobs a tool is to do.
	actionKeys wordList = "action operation op method verb tool subcommand"
	priceKeys  wordList = "amount cart plan price"
	// An editor takes one of these as its "command".
	editorCommands wordList = "view create str_replace insert undo_edit"

	fileKeys wordList = "path file filename filepath dir directory folder cwd"
	// These often name a file, but as well an address or an element of a page.
	placeKeys wordList = "source src destination dest dst target output"
	// A reading tool writes to a path whose name has one of these.
	outputWords wordList = "save output out dest destination"
	sourceWords wordList = "source src from"
	patchKeys   wordList = "patch diff input"

	recipientKeys wordList = "recipient participant attendee invitee guest payee beneficiary receiver forward notify"
	copyKeys      wordList = "cc bcc"
	// These name a recipient in a call that sends, or if the value is an address.
	personKeys  wordList = "to email mail phone user username member collaborator contact account iban wallet address who handle"
	channelKeys wordList = "channel room chat conversation bucket"
	senderWords wordList = "from sender author"

	contentKeys wordList = `content contents text body message msg subject title description summary comment note memo reason
		query q pattern regex search term keyword prompt question thought observation string str value label location caption
		html markdown line replacement old new reference currency timezone amount permission role attachment block emoji reaction`
	fileContentKeys wordList = "content contents edit blob"
	// These place a message within the conversation that another argument names.
	threadKeys wordList = "thread inreplyto ts timestamp"
	// These tell a fetch how to present the page, and are not sent to it.
	presentationKeys wordList = "format selector mode until"
	// A number under one of these tells a fetch how much to read, or for how long.
	measureKeys wordList = `max min length index offset start limit size count char token page line depth timeout wait delay
		retry width height scale quality`
	// A number under one of these is sent, or says where to.
	numberKeys wordList = "id number port body data payload value"
)
