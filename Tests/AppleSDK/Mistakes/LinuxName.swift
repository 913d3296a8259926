// has no member 'st_mtim'
import Foundation

func date(of status: stat) -> timespec { status.st_mtim }
