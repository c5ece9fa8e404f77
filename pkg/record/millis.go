package record

import "time"

// Millis is a duration as records hold it, to a hundredth of a millisecond.
func Millis(d time.Duration) float64 { return float64(d.Microseconds()/10) / 100 }

// Duration is the inverse of Millis.
func Duration(millis float64) time.Duration { return time.Duration(millis * float64(time.Millisecond)) }
