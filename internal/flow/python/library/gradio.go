package library

import "github.com/pawl/pawl/internal/flow/model"

func gradio() model.Library {
	const events = "{click,change,submit,input,select,upload,release,blur,then,success}"
	return model.Library{
		{Names: "gradio.Request", Is: "<web>.Request"},
		{Names: "gradio.{Interface,ChatInterface} gradio.*." + events, Handler: &model.Handler{Func: "0|fn=", Rest: requestInput}},
		{Names: "streamlit.{text_input,text_area,chat_input,query_params}", Source: model.Request},
	}
}
