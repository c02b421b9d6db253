package safefile

import "os"

func replace(target string, data []byte) error { return os.WriteFile(target, data, newFileMode) }
