"""What pages may use of files, downloads, jobs and progress."""

from hopscope.core.runtime.cache import Shelf, may_store
from hopscope.core.runtime.files import ASSETS, ROOT, digest, file_stamp, megabytes, name_from, source_text
from hopscope.core.runtime.hub import MINILM, DownloadNeeded, HubModel, may_download
from hopscope.core.runtime.jobs import Job, latest_jobs, start_job
from hopscope.core.runtime.lazy import lazy
from hopscope.core.runtime.progress import Stopped, current_listener, holding, listening, report
