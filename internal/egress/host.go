package egress

import (
	"net/netip"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/idna"
)

var (
	// Browsers accept underscores and any hyphens in a name; idna.Lookup does not.
	browserNames = idna.New(idna.MapForLookup(), idna.StrictDomainName(false), idna.CheckHyphens(false), idna.BidiRule())
	plainName    = regexp.MustCompile(`^[a-z0-9_-]+(\.[a-z0-9_-]+)*$`)
	// A browser reads such a host as an IPv4 address: https://url.spec.whatwg.org/#ends-in-a-number-checker
	endsInNumber = regexp.MustCompile(`(^|\.)([0-9]+|0x[0-9a-f]*)$`)

	thisNetwork = netip.MustParsePrefix("0.0.0.0/8")
	// These IPv6 ranges carry an IPv4 address in their last four bytes.
	carriers = []netip.Prefix{netip.MustParsePrefix("64:ff9b::/96"), netip.MustParsePrefix("::/96")}
	// Metadata services outside the link-local range.
	metadataAddresses = []netip.Addr{
		netip.MustParseAddr("fd00:ec2::254"),   // AWS
		netip.MustParseAddr("fd00:ec2::23"),    // AWS pod identity
		netip.MustParseAddr("fd20:ce::254"),    // Google
		netip.MustParseAddr("168.63.129.16"),   // Azure
		netip.MustParseAddr("100.100.100.200"), // Alibaba
		netip.MustParseAddr("192.0.0.192"),     // Oracle
	}
	// An upstream proxy resolves names itself, so these are refused by name too.
	metadataNames = []string{"metadata.google.internal", "metadata.goog"}
)

// canonicalHost returns the one spelling of a name or address. It fails for a
// spelling that two programs may read differently.
func canonicalHost(host string) (canonical string, ok bool) {
	if address, err := netip.ParseAddr(host); err == nil {
		return address.String(), address.Zone() == "" && !address.Is4In6()
	}
	name, err := browserNames.ToASCII(host)
	name = strings.TrimSuffix(name, ".")
	return name, err == nil && plainName.MatchString(name) && !endsInNumber.MatchString(name)
}

// refusedAddress reports whether no page may reach this address, whatever the rules.
func refusedAddress(address netip.Addr) bool {
	address = address.Unmap().WithZone("")
	if !address.IsLoopback() && slices.ContainsFunc(carriers, func(p netip.Prefix) bool { return p.Contains(address) }) {
		address = netip.AddrFrom4([4]byte(address.AsSlice()[12:]))
	}
	return address.IsLinkLocalUnicast() || address.IsMulticast() || thisNetwork.Contains(address) ||
		slices.Contains(metadataAddresses, address)
}

func refusedHost(canonical string) bool {
	if address, err := netip.ParseAddr(canonical); err == nil {
		return refusedAddress(address)
	}
	return slices.Contains(metadataNames, canonical)
}
