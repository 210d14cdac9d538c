package library

import "github.com/pawl/pawl/internal/flow/model"

// documents are the libraries that read or write a file by its name.
func documents() model.Library {
	return model.Library{
		{Names: "{pandas,polars,geopandas}.{read_csv,read_table,read_excel,read_parquet,read_pickle,read_feather,read_hdf,read_file,scan_csv,scan_parquet,ExcelFile,ExcelWriter}", Sinks: opens("0")},
		{Names: "?.{to_csv,to_excel,to_parquet,to_pickle,write_csv,write_parquet,savefig,write_html,write_image} matplotlib.pyplot.savefig", Sinks: opens("0")},
		{Names: "numpy.{load,loadtxt,genfromtxt,save,savez,savetxt} {torch,joblib}.load cv2.{imread,imwrite} h5py.File", Sinks: opens("0")},
		{Names: "{torch,joblib}.{save,dump}", Sinks: opens("1")},
		{Names: "{pypdf,PyPDF2}.{PdfReader,PdfFileReader} pdfplumber.open {fitz,pymupdf}.open", Sinks: opens("0|filename=")},
		{Names: "PIL.Image.open", Returns: "PIL.Image.Image", Sinks: opens("0|fp=")},
		{Names: "PIL.Image.{new,fromarray} PIL.Image.Image.{convert,resize,crop,rotate}", Returns: "PIL.Image.Image", Does: model.Fresh},
		{Names: "openpyxl.load_workbook", Returns: "openpyxl.Workbook", Sinks: opens("0|filename=")},
		{Names: "?.{save,to_json} pandas.read_json {xml.etree.ElementTree,lxml.etree,defusedxml.ElementTree}.parse", Sinks: model.IfPath("0")},
		{Names: "fpdf.FPDF.output reportlab.{pdfgen.canvas.Canvas,platypus.SimpleDocTemplate}", Sinks: model.IfPath("0")},
		{Names: "soundfile.{read,write} {librosa,torchaudio}.load torchaudio.save pydub.AudioSegment.from_{file,wav,mp3} moviepy{,.editor}.{Video,Audio}FileClip", Sinks: model.IfPath("0")},
		{Names: "{langchain,langchain_community}.document_loaders.{Text,CSV,JSON,PyPDF,PyMuPDF,Docx2txt,UnstructuredFile}Loader", Sinks: opens("0|file_path=")},
		{Names: "docx.Document pptx.Presentation xlsxwriter.Workbook", Sinks: opens("0")},
		{Names: "{PIL.Image.Image,openpyxl.Workbook,docx.Document,pptx.Presentation}.save", Sinks: opens("0|filename=")},
	}
}
