package observe

// packed is numbers as js/observe/pack.js writes them.
type packed []int32

const (
	lastDigit  = 40
	moreDigits = 93
)

func (p *packed) UnmarshalText(digits []byte) error {
	columns := int(digits[0] - lastDigit)
	numbers := make([]int32, 0, len(digits))
	var value, shift uint32
	for _, digit := range digits[1:] {
		if digit >= moreDigits {
			value, shift = value|uint32(digit-moreDigits)<<shift, shift+5
			continue
		}
		value |= uint32(digit-lastDigit) << shift
		number := int32(value>>1) ^ -int32(value&1)
		if columns > 0 && len(numbers) >= columns {
			number += numbers[len(numbers)-columns]
		}
		numbers, value, shift = append(numbers, number), 0, 0
	}
	*p = numbers
	return nil
}
