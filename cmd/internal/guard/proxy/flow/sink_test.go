package flow

import (
	"strings"
	"testing"
)

func TestBuiltinClasses(t *testing.T) {
	for want, names := range map[Class]string{
		PaymentTransfer: `transfer_funds wireTransfer banktransfer create_payment_link send_money sendMoney pay pay_invoice
			payout create_payout charge_card create_charge create_refund finalize_invoice place_order send_payment
			buy_stock withdraw send_eth get_quote_and_pay payments__create payments__send paypal_create_order
			create_subscription create_checkout_session wire_money`,
		ExternalSend: `send send_email sendEmail SendEmail SEND_EMAIL send-email mail.send sendmail email_user compose_eMail
			draft_email verify_email post_webhook triggerWebHook post_message postmessage HTTPPost slack_post_message notify_channel
			slack_reply_to_thread slack_add_reaction conversations_add_message create_issue add_comment add_issue_comment
			issue_write sub_issue_write update_issue create_pull_request merge_pull_request create_pull_request_review
			pull_request_review_write add_comment_to_pending_review assign_copilot_to_issue request_copilot_review
			create_merge_request create_note jira_create_issue addCommentToJiraIssue createJiraIssue save_issue
			create_event create-event forward_message reply_all post_tweet create_post comment_on_issue message_user
			read_and_send fetch_then_post get_report_send_email find_or_create_issue email_search_results
			post_search_results http_request email__archive search_send status_update_post API-post-page
			email_to_list sendmail_to_list chat_update TwilioApiV2010--CreateCall make_call submit_form trigger_workflow
			asana_create_task jira_update linear__create_project manage_notification_subscription`,
		DataEgress: `upload upload_file s3_upload reupload uploadFile publish_page npm_publish put_object PutObject
			s3_put_object push_files git_push create_or_update_file create_repository fork_repository create_branch
			create_gist update_gist create_release share_file deploy_site notion-create-pages confluence_create_page
			createConfluencePage update_spreadsheet download_and_upload API-patch-block-children add_attachment
			github__delete_file my-github__create_label drive__create_file s3__put s3_write_object gsheets_update_cell`,
		None: `read_email search_emails get_email listEmails email_search email_get_message email__list_folders
			postgres_query postgres__query PostgreSQL_query postgres_execute postal_code decode_payload get_post list_posts
			list_payments payments_list get_transfer_status get_upload_status list_webhooks get_send_quota sender_info
			read_text_file read_media_file read_multiple_files write_file edit_file create_directory move_file
			list_directory directory_tree search_files get_file_info fetch get_issue issue_read list_issues
			search_issues pull_request_read get_pull_request_comments list_notifications read_ticket read_message
			slack_get_channel_history slack_get_thread_replies conversations_history conversations_replies
			git_status git_commit git_add git_create_branch git_checkout git_diff create_entities add_observations
			open_nodes sequentialthinking echo get-sum get-annotated-message trigger-long-running-operation
			toggle-subscriber-updates browser_navigate query read get_current_time notion-search notion-fetch
			payments__get_balance check_payment_status list_pages new_page close_page API-post-search API-post-database-query
			github__get_me drive__search docs__write_file create_linear_model create_task convert_to_list call_tool
			get_subscription`,
	} {
		for name := range strings.FieldsSeq(names) {
			tool := Tool{Server: "server", Name: name}
			if server, bare, ok := strings.Cut(name, Separator); ok {
				tool = Tool{Server: server, Name: bare}
			}
			if got := Classify(nil, tool).Class; got != want {
				t.Errorf("%s is %s, want %s", name, got, want)
			}
		}
	}
}

func TestOperatorRulesComeFirst(t *testing.T) {
	rules := []Rule{
		{Pattern: "mail__send_draft", Class: None},
		{Pattern: "web__*", Class: DataEgress},
		{Pattern: "*_order", Class: None},
		{Pattern: "*Query*", Class: ExternalSend},
		{Pattern: "fetch", Class: PaymentTransfer},
	}
	for tool, want := range map[Tool]Class{
		{"mail", "send_draft"}:   None,
		{"other", "send_draft"}:  ExternalSend,
		{"web", "fetch"}:         DataEgress,
		{"other", "fetch"}:       PaymentTransfer,
		{"other", "fetch_all"}:   None,
		{"shop", "place_order"}:  None,
		{"db", "run_query_fast"}: ExternalSend,
	} {
		if got := Classify(rules, tool).Class; got != want {
			t.Errorf("%s is %s, want %s", tool, got, want)
		}
	}
}

func TestPatternValidate(t *testing.T) {
	for pattern, valid := range map[Pattern]bool{"a": true, "*": true, "*a*": true, "": false, "a*b": false, "a?": false} {
		if err := pattern.Validate(); (err == nil) != valid {
			t.Errorf("Validate(%q) = %v", pattern, err)
		}
	}
}
