//! Which addresses `fetch` may connect to.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use ipnet::IpNet;

/// IANA's special-purpose ranges that are not the public internet, with multicast, and Azure's host address.
const NOT_PUBLIC: &[&str] = &[
    "0.0.0.0/8",
    "10.0.0.0/8",
    "100.64.0.0/10",
    "127.0.0.0/8",
    "168.63.129.16/32",
    "169.254.0.0/16",
    "172.16.0.0/12",
    "192.0.0.0/24",
    "192.0.2.0/24",
    "192.88.99.0/24",
    "192.168.0.0/16",
    "198.18.0.0/15",
    "198.51.100.0/24",
    "203.0.113.0/24",
    "224.0.0.0/3",
    "::/3",
    "2001::/23",
    "2001:db8::/32",
    "3fff::/20",
    "4000::/2",
    "8000::/1",
];

/// Whether `host` may be reached at `address`: it is public, or an entry of the `fetch_private` option covers it.
pub(super) fn is_allowed(host: &str, address: SocketAddr, private: &[String]) -> bool {
    let (ip, host) = (address.ip().to_canonical(), host.trim_end_matches('.'));
    is_public(ip)
        || private.iter().map(|entry| entry.trim()).any(|entry| {
            entry.eq_ignore_ascii_case(host)
                || entry.eq_ignore_ascii_case(&format!("{host}:{}", address.port()))
                || entry.parse() == Ok(ip)
                || entry.parse() == Ok(SocketAddr::new(ip, address.port()))
                || in_range(ip, entry)
        })
}

/// Whether a name that cannot be looked up here has the form of one on the internet.
pub(super) fn looks_public(host: &str) -> bool {
    const PRIVATE_ENDINGS: [&str; 10] =
        ["arpa", "corp", "home", "internal", "intranet", "lan", "local", "localdomain", "localhost", "svc"];
    host.trim_end_matches('.').rsplit_once('.').is_some_and(|(_, ending)| !PRIVATE_ENDINGS.contains(&ending))
}

fn is_public(ip: IpAddr) -> bool {
    // NAT64 and 6to4 addresses lead to the IPv4 address inside them.
    let ip = match ip {
        IpAddr::V6(v6) if in_range(ip, "64:ff9b::/96") => Ipv4Addr::from_bits(v6.to_bits() as u32).into(),
        IpAddr::V6(v6) if in_range(ip, "2002::/16") => Ipv4Addr::from_bits((v6.to_bits() >> 80) as u32).into(),
        _ => ip,
    };
    !NOT_PUBLIC.iter().any(|range| in_range(ip, range))
}

fn in_range(ip: IpAddr, range: &str) -> bool {
    range.parse::<IpNet>().is_ok_and(|range| range.contains(&ip))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Judges a URL's literal address. Nothing is connected to.
    fn allowed(url: &str, private: &[&str]) -> bool {
        let url = url::Url::parse(url).unwrap();
        let ip = url.host_str().unwrap().trim_matches(['[', ']']).parse().unwrap();
        let private: Vec<_> = private.iter().map(ToString::to_string).collect();
        is_allowed("name.test", SocketAddr::new(ip, url.port_or_known_default().unwrap()), &private)
    }

    #[test]
    fn no_spelling_of_a_private_address_passes() {
        let hosts = "127.0.0.1 127.1 2130706433 0x7f.1 0177.0.0.1 0 10.1.2.3 172.31.255.255 192.168.0.1 \
                     169.254.169.254 100.100.100.200 224.0.0.1 255.255.255.255 [::] [::1] [::ffff:127.0.0.1] \
                     [::10.0.0.1] [fe80::1] [fd00:ec2::254] [ff02::1] [64:ff9b::a00:1] [2002:7f00:1::] [2001::1]";
        for host in hosts.split_whitespace() {
            assert!(!allowed(&format!("http://{host}/"), &[]), "{host}");
        }
        assert!(NOT_PUBLIC.iter().all(|range| range.parse::<IpNet>().is_ok()));
    }

    #[test]
    fn public_neighbours_of_private_ranges_pass() {
        for host in "1.1.1.1 172.32.0.1 100.128.0.1 [2606:4700::1] [::ffff:1.1.1.1] [64:ff9b::101:101]".split(' ') {
            assert!(allowed(&format!("http://{host}/"), &[]), "{host}");
        }
    }

    #[test]
    fn a_private_name_is_not_left_to_the_proxy() {
        assert!(looks_public("docs.rs") && looks_public("example.com."));
        assert!(!["wiki", "wiki.", "db.internal", "a.localhost."].into_iter().any(looks_public));
    }

    #[test]
    fn an_exception_opens_only_what_it_names() {
        for entry in ["10.0.0.5", "10.0.0.0/24", "10.0.0.5:81", "NAME.test", "name.test:81"] {
            assert!(allowed("http://10.0.0.5:81/", &[entry]), "{entry}");
        }
        for entry in ["10.0.0.50", "10.0.1.0/24", "10.0.0.5:80", "test", "name.test:80", ""] {
            assert!(!allowed("http://10.0.0.5:81/", &[entry]), "{entry}");
        }
    }
}
