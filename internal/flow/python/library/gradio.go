package library

import "github.com/pawl/pawl/internal/flow/model"

// gradio also covers Streamlit.
func gradio() model.Library {
	return model.Library{
		{Names: "gradio.Request", Is: "<web>.Request"},
		{Names: "gradio.{Interface,ChatInterface} ?.{click,change,upload,release,blur,then} gradio.*.{submit,input,select}",
			Handler: &model.Handler{Func: "0|fn=", Rest: requestInput, Types: "1|inputs="}},
		// These give a number, one of their choices, the program's own state, or the path of Gradio's copy of an upload.
		{Names: "gradio.{Slider,Number,Checkbox,CheckboxGroup,Radio,State,File,Files,UploadButton,Image,Audio,Video,Gallery}", Sanitizes: model.Everything},
		{Names: "streamlit.{text_input,text_area,chat_input,query_params}", Source: model.Request},
	}
}
