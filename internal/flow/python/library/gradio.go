package library

import "github.com/pawl/pawl/internal/flow/model"

// CheckingGradio names Gradio 5 and later, which refuses a value that is not on a dropdown's list.
const CheckingGradio = "<gradio>"

func gradio(module string) model.Library {
	// These give a number, one of their choices, the program's own state, or the path of Gradio's copy of an upload.
	harmless := "Slider,Number,Checkbox,CheckboxGroup,Radio,State,File,Files,UploadButton,Image,Audio,Video,Gallery"
	callbacks := module + ".{Interface,ChatInterface}"
	if module == CheckingGradio {
		harmless += ",Dropdown"
	} else {
		callbacks += " ?.{click,change,upload,release,blur,then}"
	}
	return model.Library{
		{Names: module + ".Request", Is: "<web>.Request"},
		{Names: callbacks + " " + module + ".{*," + harmless + "}.{submit,input,select}",
			Handler: &model.Handler{Func: "0|fn=", Rest: requestInput, Types: "1|inputs="}},
		{Names: module + ".{" + harmless + "}", Sanitizes: model.Everything},
	}
}

func streamlit() model.Library {
	return model.Library{
		{Names: "streamlit.{text_input,text_area,chat_input,query_params} <web>.NamedUpload.name", Source: model.Request},
		{Names: "streamlit.{,sidebar.}file_uploader", Returns: "<web>.NamedUpload", Does: model.Fresh},
	}
}
