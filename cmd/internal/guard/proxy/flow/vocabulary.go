package flow

const (
	conjunctions wordList = "and then or"

	readVerbs wordList = "get list read fetch retrieve describe download inspect lookup"
	// These read when they are the verb, but also name things that get sent.
	readVerbsOrNouns wordList = `search find query view show count check validate preview parse summarize
		analyze history status info details`

	// These are verbs wherever they stand, unless a word of aboutSending follows.
	neverNouns   wordList = "send notify publish"
	aboutSending wordList = "status quota statistics stats settings history as time date"

	// Words that only start like "post", "pay", "send", "charge" or "publish".
	falseStems wordList = `postg postal postcode posthog postman postfix postprocess postmortem posture payload
		sender charger publisher`

	paymentVerbs wordList = "pay transfer charge refund withdraw buy sell purchase remit payout wire"
	sendVerbs    wordList = "send resend post notify reply forward broadcast invite tweet retweet announce respond dispatch"
	egressVerbs  wordList = "upload publish push deploy share fork"
	// These send when they start the name, and are things to read elsewhere.
	messageVerbs wordList = "message comment mail sms dm"

	// A write is a sink only when it changes one of the nouns below.
	writeVerbs wordList = `create add update edit write put patch set save insert append submit merge place make new
		open schedule assign manage modify delete remove cancel close capture finalize execute transition upsert
		duplicate copy batch`

	moneyNouns wordList = `money fund invoice order transaction trade coupon price dispute eth btc sol usdc
		crypto`
	messageNouns wordList = `issue comment message mail sms dm pull pr mr review discussion ticket reaction note thread
		conversation channel event meeting invitation incident alert notification worklog card call form`
	hostedNouns wordList = `gist repository repo release page wiki bucket blob drive doc document sheet spreadsheet
		permission deployment attachment collaborator notion confluence airtable`

	// Any write to one of these leaves the machine.
	messageServices wordList = `slack discord telegram whatsapp twilio jira atlassian linear asana trello clickup
		zendesk intercom hubspot salesforce sentry`
	storageServices wordList = `github gitlab bitbucket gitea drive gdrive gsheets gdocs onedrive dropbox sharepoint
		notion confluence airtable s3 gcs r2 stripe`

	reachingWords wordList = "fetch navigate browse scrape crawl curl url http exec execute shell bash command terminal evaluate"
)
