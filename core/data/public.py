"""What pages may use of data folders, uploads and their readers."""

from hopscope.core.data import trash
from hopscope.core.data.answers import KINDS, plain_text
from hopscope.core.data.cabinet import NameTaken
from hopscope.core.data.datasets import COMMONSENSEQA, DATASETS, Dataset, find_dataset
from hopscope.core.data.downloads import OFFICIAL_TITLES
from hopscope.core.data.fetched import find_fetched
from hopscope.core.data.fields import PART, VALUES, Fields, Reading, Unclear
from hopscope.core.data.layouts import PREDICTION_ROLES, QUESTION_ROLES
from hopscope.core.data.questions import question_table, read_question_file, read_questions
from hopscope.core.data.rationales import read_rationales
from hopscope.core.data.records import Table
from hopscope.core.data.sources import DataFolder, choose_data, choose_folder, remember
from hopscope.core.data.tables import to_csv
from hopscope.core.data.uploads import save_upload, upload_file, upload_names
from hopscope.core.data.user_database import NotebookError, is_damaged, repair
